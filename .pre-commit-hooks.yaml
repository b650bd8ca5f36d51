- id: evidence-verify
  name: evidence verify
  description: Check pins, claims and generated maps.
  entry: evidence verify
  language: golang
  files: (^|/)(research|generated)/
  pass_filenames: false
