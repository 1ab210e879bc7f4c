package platform

import (
	"fmt"
	"slices"

	"github.com/gridsweep/gridsweep/internal/input"
	"github.com/gridsweep/gridsweep/model"
)

const maxDepth = 1000

// checkDepths fails at a node that is on a cycle or too far below the root.
func checkDepths(nodes []model.Resource) (node int, err error) {
	const visiting = -1
	depths := make([]int, len(nodes))
	var trail []int
	for start := range nodes {
		trail = trail[:0]
		for node = start; node != model.AtBroker && depths[node] == 0; node = nodes[node].Parent {
			depths[node] = visiting
			trail = append(trail, node)
		}
		depth := 0
		if node != model.AtBroker {
			depth = depths[node]
			if depth == visiting {
				nameOf := func(r int) string { return nodes[r].Name }
				cycle := input.DescribeCycle(trail[slices.Index(trail, node):], nameOf)
				return node, fmt.Errorf("the parents form a cycle: %s", cycle)
			}
		}
		for _, node := range slices.Backward(trail) {
			depth++
			if depth > maxDepth {
				const fault = "at %s the tree is deeper than the limit of %d levels"
				return node, fmt.Errorf(fault, nodes[node].Name, maxDepth)
			}
			depths[node] = depth
		}
	}
	return 0, nil
}
