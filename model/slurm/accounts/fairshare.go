package accounts

import (
	"cmp"
	"math"
	"slices"

	"github.com/gridsweep/gridsweep/internal/portable"
	"github.com/gridsweep/gridsweep/model/site"
)

// shareFairly gives every user a fair-share factor from 0 to 1.
func (a *Accounts) shareFairly() {
	for _, each := range a.associations {
		if each.User == "" {
			each.usage = 0
		}
	}
	for _, each := range slices.Backward(a.associations[1:]) {
		each.parent.usage += each.usage
	}
	root := a.associations[0]
	if a.site.Priority.Classic {
		root.effectiveUsage, root.shareOfAll = 1, 1
		a.shareClassically(root)
		return
	}
	for _, account := range a.associations {
		account.scoreChildren()
	}
	ranking := ranking{users: a.users, next: a.users}
	ranking.rank(root.children, false)
}

func (account *association) childrenShares() (shares float64) {
	for _, child := range account.children {
		shares += max(child.Shares, 0)
	}
	return shares
}

// scoreChildren gives each its part of their shares over its part of their usage.
func (account *association) scoreChildren() {
	shares := account.childrenShares()
	for _, child := range account.children {
		switch {
		case child.Shares == 0:
			child.level = 0
		case child.Shares == site.ParentShares || child.usage == 0:
			child.level = math.Inf(1)
		default:
			child.level = child.Shares / shares / (child.usage / account.usage)
		}
	}
}

// ranking is Fair Tree's walk: depth first, best score first, with ranks from the number of users down.
type ranking struct{ users, current, next int }

// rank takes siblings, or the children of accounts that are tied. Tied users share a rank, and
// so do a user and the best user of an account that is tied with it.
func (r *ranking) rank(siblings []*association, isFirstTied bool) {
	slices.SortStableFunc(siblings, func(a, b *association) int {
		if a.level != b.level {
			return cmp.Compare(b.level, a.level)
		}
		return min(len(b.User), 1) - min(len(a.User), 1) // users first
	})
	for i := 0; i < len(siblings); i++ {
		each := siblings[i]
		isTied := i == 0 && isFirstTied || i > 0 && siblings[i-1].level == each.level
		if each.User != "" {
			if !isTied {
				r.current = r.next
			}
			each.fairShare = float64(r.current) / float64(r.users)
			r.next--
			continue
		}
		children := slices.Clip(each.children)
		for ; i+1 < len(siblings) && siblings[i+1].level == each.level; i++ {
			children = append(children, siblings[i+1].children...)
		}
		r.rank(children, isTied)
	}
}

// shareClassically is the older formula: 2 to the power of minus effective usage over shares.
func (a *Accounts) shareClassically(account *association) {
	root, shares := a.associations[0], account.childrenShares()
	for _, child := range account.children {
		part, used := 0.0, 0.0
		if shares > 0 {
			part = child.Shares / shares
		}
		if root.usage > 0 {
			used = child.usage / root.usage
		}
		child.shareOfAll, child.effectiveUsage = account.shareOfAll*part, used
		switch {
		case child.Shares == site.ParentShares:
			child.shareOfAll, child.effectiveUsage = account.shareOfAll, account.effectiveUsage
		case account != root:
			child.effectiveUsage += float64((account.effectiveUsage - used) * part)
		}
		child.fairShare = 0
		if child.shareOfAll > 0 {
			child.fairShare = portable.Pow(2, -child.effectiveUsage/child.shareOfAll/max(a.site.Priority.Dampening, 1))
		}
		a.shareClassically(child)
	}
}
