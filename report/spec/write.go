package spec

import (
	"cmp"

	"go.yaml.in/yaml/v3"
)

// MarshalYAML writes an item as a sweep file gives it. It covers what a generated
// sweep needs: the wording, and a plain table or chart with its metrics, filter and axes.
func (it Item) MarshalYAML() (any, error) {
	mapping := &yaml.Node{Kind: yaml.MappingNode}
	var err error
	add := func(key string, value any, given bool) {
		if given {
			written := new(yaml.Node)
			err = cmp.Or(err, written.Encode(value))
			if written.Kind != yaml.ScalarNode {
				written.Style = yaml.FlowStyle
			}
			mapping.Content = append(mapping.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: key}, written)
		}
	}
	where := map[string][]string{}
	for _, term := range it.Where {
		where[term.Axis] = term.Values
	}
	add(string(it.Kind), it.Title, it.Title != "")
	add("kind", it.Shape, it.Shape != "")
	add("scope", it.Scope, it.Scope != "")
	add("metric", it.Metrics, it.Metrics != nil)
	add("where", where, it.Where != nil)
	for _, list := range it.axisLists() {
		add(list.key, *list.axes, *list.axes != nil)
	}
	add("digits", it.Digits, it.Digits != nil)
	add("labels", it.Labels, it.Labels != nil)
	add("value_labels", it.ValueLabels, it.ValueLabels != nil)
	return mapping, err
}
