test('count_tests', find_program('count_tests_test.py'))
