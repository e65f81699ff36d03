from dialogcs.cli import main

main()
