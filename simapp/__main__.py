from simapp.cli import main

main()
