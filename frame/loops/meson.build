loops_sources = files()
