package browser

import (
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
)

// EmulatePhone gives the tab a narrow screen that takes touches.
func (tab *Tab) EmulatePhone() {
	tab.t.Helper()
	tab.Do(chromedp.EmulateViewport(380, 800, chromedp.EmulateMobile, chromedp.EmulateTouch))
}

// A Stroke is the way of one finger, in the viewport's pixels.
type Stroke struct{ X, Y, Right, Down float64 }

// Touch moves some fingers together, and lifts them.
func (tab *Tab) Touch(strokes ...Stroke) {
	tab.t.Helper()
	const moves = 12
	send := func(kind input.DispatchTouchEventType, fingers []*input.TouchPoint) {
		event := input.DispatchTouchEventParams{Type: kind, TouchPoints: fingers}
		_, err := chromedp.Call(tab.ctx, input.DispatchTouchEvent, event)
		tab.check(err)
	}
	kind := input.DispatchTouchEventTypeTouchStart
	for move := range moves + 1 {
		var fingers []*input.TouchPoint
		for i, s := range strokes {
			done := float64(move) / moves
			id := float64(i)
			fingers = append(fingers, &input.TouchPoint{ID: &id, X: s.X + done*s.Right, Y: s.Y + done*s.Down})
		}
		send(kind, fingers)
		kind = input.DispatchTouchEventTypeTouchMove
	}
	send(input.DispatchTouchEventTypeTouchEnd, []*input.TouchPoint{})
}
