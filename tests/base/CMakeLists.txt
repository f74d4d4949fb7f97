motherlab_tests(base THREADED loop parallel)
motherlab_script_test(base_limits limits.py)
