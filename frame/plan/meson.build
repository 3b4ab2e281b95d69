plan_sources = files('plan.cpp', 'sharing.cpp', 'triangular_plan.cpp')
