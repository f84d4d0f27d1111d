# Neither hook runs until a repository sets `files`: nothing else tells that a file's order is free.
# Each run takes every core and up to half the memory, so pre-commit must not start several.
- id: rowsort
  name: rowsort
  description: Sort each file in place. Set `files` to choose them, and `args` for the keys.
  language: python
  entry: python -I -m rowsort._hook --each --in-place
  args: [--]
  files: ^$
  require_serial: true

- id: rowsort-check
  name: rowsort --check
  description: Check that each file is sorted. Set `files` to choose them, and `args` for the keys.
  language: python
  entry: python -I -m rowsort._hook --each --check
  args: [--]
  files: ^$
  require_serial: true
