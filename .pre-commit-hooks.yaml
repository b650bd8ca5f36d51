- id: evidence-verify
  name: evidence verify
  description: Check pins, claims, generated maps and your own wire types.
  entry: evidence verify
  language: golang
  files: (^|/)(research|generated)/|\.(go|[cm]?[jt]sx?|pyi?)$
  pass_filenames: false
