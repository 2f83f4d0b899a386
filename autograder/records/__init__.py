"""Reading what students type: labelled answers, numerals and predictions. No I/O, no grading.

Every repetition in a pattern here is bounded or possessive, so that time stays linear on any text.
"""
