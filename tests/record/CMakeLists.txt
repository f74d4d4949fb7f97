motherlab_tests(record)
motherlab_script_test(record_commands commands.py)
