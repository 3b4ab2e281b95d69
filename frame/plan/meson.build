plan_sources = files('normwise_plan.cpp', 'plan.cpp', 'schedule.cpp', 'sharing.cpp', 'triangular_plan.cpp')
