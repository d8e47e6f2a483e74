from scanproof.cli import main

main()
