package nodes

// Word is up to 64 nodes that share a word of a Set. A few of them list a placement's nodes compactly.
type Word struct {
	Bits  uint64
	Index int32
}

// appendSpan adds some nodes to a list of words.
func appendSpan(words []Word, nodes span) []Word {
	for nodes.first < nodes.end {
		index, shift := nodes.first/wordSize, nodes.first%wordSize
		count := min(nodes.end-nodes.first, wordSize-shift)
		if len(words) == 0 || words[len(words)-1].Index != index {
			words = append(words, Word{Index: index})
		}
		words[len(words)-1].Bits |= (1<<count - 1) << shift
		nodes.first += count
	}
	return words
}

// Release is what the end of a job frees: whole nodes, or else so much of one.
type Release struct {
	Word
	// part has no cores for whole nodes. In a Preview's list it is all that is then free on the node.
	part Amount
}

// AppendReleases appends those of a placement.
func (m *Machine) AppendReleases(releases []Release, p Placement) []Release {
	first := len(releases)
	for _, share := range p {
		own := Release{Word: Word{bit(share.Node), share.Node / wordSize}}
		last := len(releases) - 1
		switch {
		case share.Cores < m.Nodes[share.Node].Cores:
			own.part = share.Amount
		case last >= first && releases[last].Index == own.Index && releases[last].part.Cores == 0:
			releases[last].Bits |= own.Bits
			continue
		}
		releases = append(releases, own)
	}
	return releases
}
