from _lockstep_program import main

main()
