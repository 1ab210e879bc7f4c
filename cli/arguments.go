package cli

import (
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// needs checks the number of a command's arguments; most is -1 for any.
func needs(what string, least, most int) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		if len(args) < least || most >= 0 && len(args) > most {
			return fmt.Errorf("%s takes %s, but was given %s", command.Name(), what, count(len(args), "argument"))
		}
		return nil
	}
}

// refuseEmptyFlags finds a flag that an unset shell variable has left without effect.
func refuseEmptyFlags(command *cobra.Command, _ []string) (err error) {
	command.Flags().Visit(func(flag *pflag.Flag) {
		list, isList := flag.Value.(pflag.SliceValue)
		if flag.Value.String() == "" || isList && len(list.GetSlice()) == 0 {
			err = fmt.Errorf("--%s is given an empty value", flag.Name)
		}
	})
	return err
}
