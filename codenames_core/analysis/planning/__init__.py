"""Sizing a study before it runs. docs/evidence/planner.md gives the method.

`design.py` and `paradigms.py` count a study's people and answers, `variances.py` says how scores vary, and `power.py`
and `cost.py` work from those. `plans.py` judges one size, and `sizing.py` chooses among many.
"""
