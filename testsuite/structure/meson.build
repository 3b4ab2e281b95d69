test('structure', find_program('structure_test.py'))
