- id: evidence-verify
  name: evidence verify
  description: Check pins, claims, generated maps and your own wire types.
  entry: evidence pre-commit
  language: golang
  # A commit that only deletes a file has no file to match.
  always_run: true
  pass_filenames: false
