# Self-check on every push. Save as .github/workflows/check.yml in a repository that holds a pack.
name: Self-check
on: [push, workflow_dispatch]
permissions:
  contents: read
env:
  NOTEBOOK: starter.ipynb
jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0 # The history shows that a prediction came before its experiment.
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: if [ -f requirements.txt ]; then pip install -r requirements.txt; fi
      - run: python selfcheck/autograder.pyz "$NOTEBOOK" --report report.html
      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() }}
        with:
          name: report
          path: report.html
