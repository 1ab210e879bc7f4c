package cli

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"time"

	"github.com/spf13/cobra"

	"github.com/gridsweep/gridsweep/cli/form"
	"github.com/gridsweep/gridsweep/data"
	"github.com/gridsweep/gridsweep/model/param"
)

func (a *app) serveCommand() *cobra.Command {
	var port uint16
	command := &cobra.Command{
		Use:   "serve",
		Short: "Try a scheduler from a form in your browser",
		Long: `Serve a form on this machine: choose the scheduler, jobs and resources, run them,
and download the set-up as a sweep file. It listens on 127.0.0.1 only.`,
		Example: "  gridsweep serve --port 9000",
		Args:    needs("no arguments", 0, 0),
		RunE: func(command *cobra.Command, _ []string) error {
			form.Work(a.extensions, version())
			listener, err := listen(port)
			if err != nil && !command.Flags().Changed("port") {
				listener, err = listen(0)
			}
			if err != nil {
				return param.ErrorIn("--port", "%v; choose another, or 0 for any", err)
			}
			defer listener.Close()
			return a.serve(command.Context(), listener)
		},
	}
	command.Flags().Uint16Var(&port, "port", 8642,
		"listen on port `N`; 0 picks a free one, as does the default if it is taken")
	return command
}

func listen(port uint16) (net.Listener, error) {
	return net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", port))
}

// serve returns once ctx has ended and the runs under way have cleared up.
func (a *app) serve(ctx context.Context, listener net.Listener) error {
	page, err := form.New(a.extensions, data.Files)
	if err != nil {
		return err
	}
	a.mustCleanUp.Store(true)
	defer page.Close()
	server := &http.Server{Handler: page.Handler(), ReadHeaderTimeout: time.Minute}
	defer server.Close() // which ends every request, and so its run
	a.printf("The form is at http://%s/\nPress Ctrl-C to stop.\n", listener.Addr())
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
		return nil
	}
}
