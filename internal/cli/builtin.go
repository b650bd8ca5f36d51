package cli

import "github.com/spf13/cobra"

// addBuiltInCommands adds cobra's help and completion. As they come, both answer
// a word that they do not know with a page of help, and exit 0.
func addBuiltInCommands(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	for _, cmd := range root.Commands() {
		switch cmd.Name() {
		case "help":
			cmd.Args = namesCommand
		case "completion":
			// cobra checks the arguments only of a command that can run.
			cmd.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
		}
	}
}

// namesCommand checks that the arguments begin with the name of a command.
func namesCommand(cmd *cobra.Command, args []string) error {
	_, _, err := cmd.Root().Find(args)
	return err
}
