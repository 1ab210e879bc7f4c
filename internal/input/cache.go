package input

import (
	"container/list"
	"sync"
)

const cacheBudget = 512 << 20

// Cache keeps parsed files for the runs that share them. It is safe for
// concurrent use. Beyond its budget it forgets those least recently used; its
// largest value does not count, so one file of any size is parsed only once.
type Cache struct {
	mu      sync.Mutex
	entries map[any]*cachedValue
	// recent holds the loaded entries, the most recently used first.
	recent                 list.List
	budget, total, largest int64
}

type cachedValue struct {
	key   any
	once  sync.Once
	value any
	err   error
	bytes int64
	place *list.Element
}

// NewCache returns an empty cache.
func NewCache() *Cache { return &Cache{entries: map[any]*cachedValue{}, budget: cacheBudget} }

// Load returns what read gave for a key, calling it if need be. A key is a
// comparable value of the caller's own type. read also estimates the bytes that
// its value holds, and nobody may change that value afterwards.
func Load[T any](c *Cache, key any, read func() (value T, bytes int64, err error)) (T, error) {
	e := c.find(key)
	e.once.Do(func() {
		e.value, e.bytes, e.err = read()
		c.admit(e)
	})
	return e.value.(T), e.err
}

func (c *Cache) find(key any) *cachedValue {
	c.mu.Lock()
	defer c.mu.Unlock()
	e := c.entries[key]
	if e == nil {
		e = &cachedValue{key: key}
		c.entries[key] = e
	} else if e.place != nil {
		c.recent.MoveToFront(e.place)
	}
	return e
}

func (c *Cache) admit(e *cachedValue) {
	const bookkeeping = 1 << 10
	c.mu.Lock()
	defer c.mu.Unlock()
	e.bytes += bookkeeping
	e.place = c.recent.PushFront(e)
	c.total += e.bytes
	c.largest = max(c.largest, e.bytes)
	for c.total-c.largest > c.budget {
		oldest := c.recent.Remove(c.recent.Back()).(*cachedValue)
		delete(c.entries, oldest.key)
		c.total -= oldest.bytes
		if oldest.bytes == c.largest {
			c.findLargest(oldest.bytes)
		}
	}
}

// findLargest can stop at a value as large as the one just removed.
func (c *Cache) findLargest(removed int64) {
	c.largest = 0
	for place := c.recent.Front(); place != nil && c.largest < removed; place = place.Next() {
		c.largest = max(c.largest, place.Value.(*cachedValue).bytes)
	}
}
