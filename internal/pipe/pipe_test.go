package pipe_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"testing"
	"time"

	"github.com/gridsweep/gridsweep/internal/pipe"
)

func TestQuickAndSlowRepliesAllArriveAndThenTheEnd(t *testing.T) {
	const replies = 300
	r, w, err := pipe.New()
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	asked := make(chan int)
	go func() {
		defer w.Close()
		for number := range asked {
			if number%100 == 0 {
				time.Sleep(30 * time.Millisecond)
			}
			fmt.Fprintln(w, number)
		}
	}()
	lines := bufio.NewReader(pipe.Replies(t.Context(), r))
	for number := range replies {
		asked <- number
		if line, err := lines.ReadString('\n'); err != nil || line != fmt.Sprintln(number) {
			t.Fatalf("reply %d is %q, with the error %v", number, line, err)
		}
	}
	close(asked)
	if _, err := lines.ReadByte(); !errors.Is(err, io.EOF) {
		t.Errorf("after the last reply the error is %v", err)
	}
}

func TestReadingEndsWithTheContextThoughTheWriterStays(t *testing.T) {
	r, w, err := pipe.New()
	if err != nil {
		t.Fatal(err)
	}
	defer w.Close()
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
	defer cancel()
	context.AfterFunc(ctx, func() { r.Close() })
	if _, err := pipe.Replies(ctx, r).Read(make([]byte, 1)); err == nil || errors.Is(err, io.EOF) {
		t.Errorf("the error is %v", err)
	}
}
