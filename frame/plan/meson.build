plan_sources = files()
