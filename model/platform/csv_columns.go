package platform

import "github.com/gridsweep/gridsweep/internal/input"

// The columns of a resources table.
const (
	nameColumn = iota
	kindColumn
	coresColumn
	machineCoresColumn
	machinesColumn
	mipsColumn
	policyColumn
	priceColumn
	parentColumn
	bandwidthColumn
	baudColumn
	latencyColumn
	egressColumn
	archColumn
	osColumn
	timeZoneColumn
	peakColumn
	offPeakColumn
	holidayColumn
	seedColumn
)

// resourceSchema's hints hold the names that other tools give these columns.
func resourceSchema(mapping input.Mapping) input.Schema {
	const share = "is a share of the speed"
	return input.Schema{
		Mapping:   mapping,
		Ordinary:  "codes machine node notes percent ports present scores",
		Unrelated: "gpu mem disk energy watt usage util model version center centre",
		Columns: []input.Column{
			nameColumn: {Name: "name", Aliases: []string{"resource", "resource_name"}, Hints: input.Hints{
				Synonyms: "id host site cluster label", NeededBy: "parent",
			}},
			kindColumn: {Name: "kind", Hints: input.Hints{
				Synonyms: "role router isrouter", NeededBy: "parent",
			}},
			coresColumn: {
				Name: "cores", Aliases: []string{"pes", "pe", "number_of_pes", "cpus", "procs", "processors"},
				Alternatives: []string{"cores_per_machine"},
				Hints: input.Hints{
					Synonyms: "cpu core vcpu vcore proc processor slot thread size capacity width np",
					Stems:    "cores cpus",
					Unless:   "time hour second name",
				},
			},
			machineCoresColumn: {
				Name: "cores_per_machine", Aliases: []string{"pes_per_machine", "cores_per_node", "cpus_per_node"},
				Alternatives: []string{"cores"},
				Hints:        input.Hints{Synonyms: "ppn", Stems: "spernode spermachine sperhost sperserver"},
			},
			machinesColumn: {
				Name: "machines", Aliases: []string{"number_of_machines"},
				Fallbacks: []string{"nodes", "num_nodes", "n_nodes", "node_count", "number_of_nodes"},
				Hints: input.Hints{
					Synonyms: "nodes hosts servers machinecount hostcount servercount count quantity qty " +
						"instances copies replicas",
					Unless: "name list", Meaning: "multiplies cores_per_machine, but not cores",
				},
			},
			mipsColumn: {
				Name: "mips", Aliases: []string{"mips_per_core", "mips_per_pe", "mips_of_each_pe"},
				Hints: input.Hints{
					Synonyms: "speed power rate rating performance perf ghz mhz clock gips",
					Stems:    "mips flop cpuspeed corespeed clockspeed freq",
					Meaning:  "is the speed of one core",
				},
			},
			policyColumn: {Name: "policy", Aliases: []string{"allocation_policy"}, Hints: input.Hints{
				Synonyms: "scheduler scheduling discipline queuediscipline sharing", Stems: "policy",
			}},
			priceColumn: {Name: "price", Aliases: []string{"cost", "processing_cost"}, Hints: input.Hints{
				Synonyms: "tariff fee charge", Stems: "price costper cpucost corecost unitcost",
				Meaning: "is per core-second",
			}},
			parentColumn: {Name: "parent", Hints: input.Hints{
				Synonyms: "uplink upstream father attachedto connectedto", Stems: "parent",
			}},
			bandwidthColumn: {Name: "bandwidth", Alternatives: []string{"baud_rate"}, Hints: input.Hints{
				Synonyms: "bw linkbw netbw throughput mbps gbps bitrate datarate transferrate",
				Stems:    "bandw linkspeed netspeed networkspeed linkrate linkcapacity",
				Meaning:  "is in bytes per second",
			}},
			baudColumn: {Name: "baud_rate", Aliases: []string{"baud", "communication_speed"},
				Alternatives: []string{"bandwidth"}},
			latencyColumn: {Name: "latency", Hints: input.Hints{
				Synonyms: "rtt ping lag", Stems: "latenc delay", Meaning: "is one way, in seconds",
			}},
			egressColumn: {Name: "egress", Hints: input.Hints{
				Stems: "egress", Unless: "cost price", Meaning: "is in bytes per second",
			}},
			archColumn: {Name: "arch", Aliases: []string{"architecture"}, Hints: input.Hints{
				Synonyms: "cpuarch isa",
			}},
			osColumn: {Name: "os", Aliases: []string{"operating_system"}, Hints: input.Hints{
				Synonyms: "opsys",
			}},
			timeZoneColumn: {Name: "time_zone", Hints: input.Hints{
				Synonyms: "tz utcoffset gmtoffset", Stems: "timezone", Meaning: "is hours ahead of UTC",
			}},
			peakColumn: {Name: "peak_load", Aliases: []string{"peak"}, Hints: input.Hints{
				Synonyms: "load dayload localload backgroundload", Meaning: share,
			}},
			offPeakColumn: {Name: "off_peak_load", Aliases: []string{"off_peak"}, Hints: input.Hints{
				Synonyms: "nightload", Meaning: share,
			}},
			holidayColumn: {Name: "holiday_load", Aliases: []string{"holiday"}, Hints: input.Hints{
				Synonyms: "weekendload", Meaning: share,
			}},
			// GridSim seeds a resource's load with it. Loads here are not random.
			seedColumn: {Name: "seed", Aliases: []string{"random_seed"}, Unused: true},
		},
	}
}
