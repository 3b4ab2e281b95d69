plan_sources = files('plan.cpp', 'schedule.cpp', 'sharing.cpp', 'triangular_plan.cpp')
