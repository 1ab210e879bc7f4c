package await

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"
)

func TestWorkIsWaitedForOnlyALittleAfterItsContextEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for cleanUp, want := range map[time.Duration]error{grace / 2: nil, 2 * grace: context.DeadlineExceeded} {
			ctx, cancel := context.WithTimeout(t.Context(), time.Hour)
			_, err := Until(ctx, func() (int, error) {
				time.Sleep(time.Hour + cleanUp)
				return 1, nil
			})
			cancel()
			if !errors.Is(err, want) {
				t.Errorf("work that ends %v late gives %v, want %v", cleanUp, err, want)
			}
			time.Sleep(cleanUp)
		}
	})
}
