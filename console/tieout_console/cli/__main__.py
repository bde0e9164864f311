from tieout_console.cli import main

main()
