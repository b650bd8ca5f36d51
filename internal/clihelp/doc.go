// Package clihelp checks an installed command-line program against what an
// adapter relies on: its flags, its subcommands and its models.
//
// [Parse] reads a CLI's requirements from a file in research/contracts
// (requirements.go). [Requirements.Check] then takes these steps (check.go):
//
//  1. It makes a scratch home, in which the program has nothing of the user's
//     (sandbox.go), and installs the program there if asked to (install.go).
//  2. It runs the program's help, and looks there for each required flag and
//     subcommand (check_help.go).
//  3. It lists the program's models, and looks for each required one (check_models.go).
//
// A flag that the help only mentions may be long gone, so the help is parsed and not
// just searched. help.go cuts it into blocks, after help_line.go has taken off colours
// and boxes. help_section.go reads a list below a heading, and help_option.go and
// help_command.go read one entry of such a list.
package clihelp
