collect_ignore = ["cases"]  # programs that test_cases.py runs, not modules to search for doctests
