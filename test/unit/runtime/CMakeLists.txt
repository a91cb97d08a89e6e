cuvet_unit_test(runtime cuvet_state)
