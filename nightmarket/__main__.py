from nightmarket.cli import main

main()
