package workload_test

// One small file in each format.
const (
	csvSample = `id,submit,mi,cores,estimate,limit,in_bytes,out_bytes,resource,user,after,budget,deadline,arch,os
a,0.5,100,1,,,0,0,R1,ann,,,,,
b,0,2500.25,4,60,90,1000,20,1,bob,a,1.5,300,x86,Linux
c,12,0,2,,,,,,ann,a b,,,,
`
	swfSample = `; Version: 2.2
; MaxNodes: 4
; MaxProcs: 8
1  0  5 100.5 4 -1 -1  2 200 -1 1  7 1 -1 1 1 -1 -1
2 10 -1   300 4 -1 -1 -1 200 -1 0  8 1 -1 1 1 -1 -1
3 20  0     0 4 -1 -1  4 200 -1 5  7 1 -1 1 1 -1 -1
4 30  0    50 0 -1 -1 -1 200 -1 1  7 1 -1 1 1 -1 -1
5 25  2    40 1 -1 -1  1  -1 -1 1 -1 1 -1 1 2 -1 -1
`
	sacctSample = `JobID|User|Cluster|Partition|Submit|Eligible|Start|End|Elapsed|Timelimit|NCPUS|State
7|ann|north|cpu|2024-03-01T10:00:00|2024-03-01T10:00:00|2024-03-01T10:00:30|` +
		`2024-03-02T12:00:30|1-02:00:00|2-00:00:00|8|COMPLETED
7.batch||north||2024-03-01T10:00:30|2024-03-01T10:00:30|2024-03-01T10:00:30|` +
		`2024-03-02T12:00:30|1-02:00:00||8|COMPLETED
8_1|bob|north|gpu|2024-03-01T10:01:00|2024-03-01T10:05:00|2024-03-01T10:06:00|2024-03-01T10:16:10|10:10|10:00|1|TIMEOUT
8_[2-9:2,20%4]|bob|north|gpu|2024-03-01T10:01:00|Unknown|Unknown|Unknown|00:00:00|10:00|1|PENDING
9+0|ann|south|cpu|2024-03-01T10:02:00|2024-03-01T10:02:00|2024-03-01T10:02:00|` +
		`2024-03-01T10:03:00|00:01:00|UNLIMITED|2|CANCELLED by 5
10|ann|north|cpu|2024-03-01T10:03:00|2024-03-01T10:03:00|2024-03-01T10:03:00|Unknown|00:01:00|Partition_Limit|2|RUNNING
`
	etcSample    = "3 2 0\n1.5\n2.25\n30.5\n4.5\n5.5\n6.5\n"
	batsimSample = `{
 "nb_res": 4,
 "jobs": [
  {"id": 1, "subtime": 0.5, "res": 2, "profile": "ten", "walltime": 100},
  {"id": "two", "subtime": 3, "res": 1, "profile": "thrice", "walltime": -1, "queue": [1]}
 ],
 "profiles": {
  "ten": {"type": "delay", "delay": 10.5},
  "thrice": {"type": "composed", "repeat": 3, "seq": ["ten", "ten"]},
  "unused": {"type": "parallel", "cpu": [1], "com": [0]}
 }
}
`
	dagSample = `{
 "processors": 2,
 "tasks": [
  {"id": 1, "cost": [1, 3]},
  {"id": 2, "cost": [4, 6]}
 ],
 "edges": [
  {"from": 1, "to": 2, "comm": 7}
 ]
}
`
	workflowSample = `{"schemaVersion": "1.5", "workflow": {
 "specification": {
  "tasks": [
   {"id": "a", "parents": [], "children": ["b", "c"], "inputFiles": ["in"], "outputFiles": ["x", "y"]},
   {"id": "b", "parents": ["a"], "children": [], "inputFiles": ["x", "y", "in"]},
   {"id": "c", "parents": [], "children": [], "inputFiles": ["y"]}
  ],
  "files": [{"id": "in", "sizeInBytes": 1}, {"id": "x", "sizeInBytes": 10}, {"id": "y", "sizeInBytes": 200}]
 },
 "execution": {"tasks": [
  {"id": "c", "runtimeInSeconds": 3}, {"id": "a", "runtimeInSeconds": 1.5, "coreCount": 1.5}, ` +
		`{"id": "b", "runtimeInSeconds": 0}
 ]}
}}
`
)

func samples() map[string]string {
	return map[string]string{
		"jobs.csv": csvSample, "log.swf": swfSample, "sacct.txt": sacctSample, "u_c_hihi.0": etcSample,
		"batsim.json": batsimSample, "dag.json": dagSample, "workflow.json": workflowSample,
	}
}
