"""Grade a class's notebooks by running them again.

`folder` finds the notebooks, `submission` reads one, and `statements` cuts its cells into steps.
`grader` runs the steps in a `kernel`, where `examiner` checks the answers. `spreadsheets` and
`report` write out the `results`.
"""
