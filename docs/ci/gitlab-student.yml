# Self-check on every push. Save as .gitlab-ci.yml in a repository that holds a pack.
check:
  image: python:3.11
  timeout: 20 minutes
  variables:
    NOTEBOOK: starter.ipynb
    GIT_DEPTH: "0" # The history shows that a prediction came before its experiment.
  script:
    - if [ -f requirements.txt ]; then pip install -r requirements.txt; fi
    - python selfcheck/autograder.pyz "$NOTEBOOK" --report report.html --junit junit.xml
  artifacts:
    when: always
    paths: [report.html]
    reports:
      junit: junit.xml
