config_sources = files()
config_args = []
