from tieout_desktop.start import main

main()
