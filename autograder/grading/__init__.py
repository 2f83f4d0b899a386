"""From a notebook to a grade, in four steps. Each reads only what the one before it gave.

observe   `trial`, `observed`      whole runs of the notebook, and the key's answers
judge     `judge`, `checks/`       for each check, a finding with a typed cause
credit    `credit`, `repair`       who is charged, who follows, and who awaits the teacher
explain   `explain`, `remarks`     statuses and messages
"""
