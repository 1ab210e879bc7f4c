package cli

import (
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/gridsweep/gridsweep/cli/reference"
)

func (a *app) listCommand() *cobra.Command {
	var markdown bool
	command := &cobra.Command{
		Use:   "list [TOPIC]",
		Short: "List the built-in sweeps, schedulers, policies, parameters and metrics",
		Long: `List what this program has. A TOPIC narrows the list: sweeps, schedulers, policies,
parameters or metrics, a scheduler, policy or workload kind, or the start of a name.`,
		Example: `  gridsweep list schedulers
  gridsweep list grouping
  gridsweep list network`,
		Args:      needs("at most one topic", 0, 1),
		ValidArgs: reference.Topics(),
		RunE: func(_ *cobra.Command, args []string) error {
			manual, err := reference.New(a.library.Catalog(), a.extensions)
			if err == nil && len(args) > 0 {
				manual, err = manual.About(args[0])
			}
			if err != nil {
				return err
			}
			if markdown {
				a.printf("%s", manual.Markdown())
			} else {
				a.printf("%s", manual.Text(a.width()))
			}
			return nil
		},
	}
	command.Flags().BoolVar(&markdown, "markdown", false, "write the list as a Markdown page")
	return command
}

// width is the number of columns that text should be wrapped to.
func (a *app) width() int {
	const narrowest, usual = 60, 110
	if file, ok := a.stdout.(*os.File); ok {
		if width, _, err := term.GetSize(int(file.Fd())); err == nil {
			return min(max(width, narrowest), usual)
		}
	}
	return usual
}

func (a *app) schemaCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "schema",
		Short: "Print the JSON Schema of sweep files, for editors",
		Long: `Print a JSON Schema with this program's schedulers, parameters and metrics. An
editor with the YAML language server uses it if a sweep file starts with

  # yaml-language-server: $schema=` + schemaFile,
		Example: "  gridsweep schema > " + schemaFile,
		Args:    needs("no arguments", 0, 0),
		RunE: func(*cobra.Command, []string) error {
			schema, err := reference.Schema(a.library.Catalog())
			if err == nil {
				_, err = a.stdout.Write(schema)
			}
			return err
		},
	}
}
