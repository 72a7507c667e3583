from grncore.cli import main

main()
