package slurm

import (
	"fmt"
	"testing"
)

func TestArraysStayBelowTheLimit(t *testing.T) {
	for _, c := range []struct {
		shards []int
		size   int
		want   string
	}{
		{nil, 4, "[]"},
		{[]int{0, 1, 2, 3}, 4, "[{0 0-3}]"},
		{[]int{0, 1, 2, 3, 4, 5}, 4, "[{0 0-3} {4 0-1}]"},
		{[]int{1, 3, 4, 5, 5004}, 1001, "[{0 1,3-5} {4004 1000}]"},
	} {
		if got := fmt.Sprint(arraysOf(c.shards, c.size)); got != c.want {
			t.Errorf("%v within %d: got %s, want %s", c.shards, c.size, got, c.want)
		}
	}
}

func TestArraySizeIsTheLeastLimit(t *testing.T) {
	for config, want := range map[string]int{
		"MaxJobCount = 10\nMaxArraySize            = 1001\n":                             1001,
		"MaxArraySize = 100001\nSchedulerParameters = bf_window=5,max_array_tasks=500\n": 500,
		"MaxArraySize = 0\n": 0,
	} {
		if got, err := parseArraySize(config); got != want || (err != nil) != (want == 0) {
			t.Errorf("%q: got %d, %v", config, got, err)
		}
	}
}
