package slurmconf

import "slices"

// What is done in place of several settings.
const (
	noTopology   = "nodes are chosen by their order and weight, and no switch or block counts"
	alwaysOn     = "nodes are always on, and a job starts without delay"
	instantPass  = "a pass takes no time, and sees the queue as it is"
	everyoneMay  = "every job that is given may run, whoever submitted it"
	askedIsGiven = "a job asks for what its row says, with no cap and no change"
	killedAtOnce = "a job is ended at its limit"
	tightestFit  = "jobs go to the nodes that they fit most tightly"
	noLicenses   = "no job waits for a license"
	noGrace      = "a preempted job ends at once"
	usualVictims = "jobs are chosen for preemption in Slurm's usual order"
	noSharing    = "no two jobs share a core"
)

func unmodelledGlobals() []global {
	u := unmodelled[globals]
	return slices.Concat(
		u("TopologyPlugin", "topology/none topology/default topology/flat", noTopology),
		u("TopologyParam", "", noTopology),
		u("SuspendTime", "-1 INFINITE NONE", alwaysOn),
		u("NodeFeaturesPlugins", "", "a node's features never change, and none reboots for a job"),
		u("JobSubmitPlugins CliFilterPlugins", "", "jobs are taken as given; a log shows them after the plugins"),
		u("Licenses", "", noLicenses),
		u("BurstBufferType", "burst_buffer/none", "no job waits for its data to be staged"),
		u("OverTimeLimit", "0", killedAtOnce),
		u("ResvOverRun", "0", "a reservation's end gives its jobs no more time"),
		u("CompleteWait", "0", "a job's nodes are free as soon as it ends"),
		u("Prolog PrologSlurmctld Epilog EpilogSlurmctld", "", "it takes no time beyond the job's own run time"),
		u("MaxMemPerCPU MaxMemPerNode DefCPUPerGPU", "0 UNLIMITED", askedIsGiven),
		u("MaxJobCount", "", "the queue may have any length"),
		u("EnforcePartLimits", "YES ANY ALL UP TRUE 1",
			"a job over its partition's limits is rejected, not left waiting"),
		u("PriorityUsageResetPeriod", "NONE", "usage is never reset, and only decays"),
		u("PrioritySiteFactorPlugin", "site_factor/none", "the site's factor is 0"),
		u("MCSPlugin", "mcs/none", "jobs of any users may share a node"),
		u("RequeueExit RequeueExitHold", "", "no job is requeued for its exit code"),
		u("MaxBatchRequeue", "", "a job may be requeued any number of times"),
		u("FederationParameters", "", "the cluster runs only the jobs that it is given"),
		u("PreemptParameters", "", usualVictims),
	)
}

// unmodelledItems are those of SchedulerParameters, SelectTypeParameters and PriorityFlags.
func unmodelledItems() []global {
	u := unmodelled[globals]
	return slices.Concat(
		u("bf_continue bf_max_time bf_yield_interval bf_yield_sleep bf_yield_rpc_cnt max_rpc_cnt max_sched_time "+
			"build_queue_timeout", "", instantPass),
		u("sched_min_interval", "", "only batch_sched_delay keeps passes apart"),
		u("defer defer_batch", "", "each submit asks for a pass, which comes after batch_sched_delay"),
		u("bf_busy_nodes pack_serial_at_end CR_LLN/LLN CR_Pack_Nodes LL_SHARED_GRES bf_topopt_enable "+
			"bf_topopt_iterations", "", tightestFit),
		u("bf_hetjob_immediate bf_hetjob_prio", "", "the parts of a job are planned together, with one priority"),
		u("bf_job_part_count_reserve bf_node_space_size bf_one_resv_per_job", "",
			"each job that backfill tests may get a reservation"),
		u("bf_running_job_reserve bf_window_linear", "", "running jobs are released in the usual batches"),
		u("bf_allow_magnetic_slot", "", "a reservation takes only the jobs that name it"),
		u("bf_licenses allow_zero_lic", "", noLicenses),
		u("max_switch_wait", "", noTopology),
		u("delay_boot", "", alwaysOn),
		u("reduce_completing_frag", "", "a job's nodes are free as soon as it ends"),
		u("enable_user_top", "", "users do not reorder their jobs"),
		u("time_min_as_soft_limit", "", "backfill plans with a job's full limit"),
		u("preempt_reorder_count preempt_strict_order preempt_youngest_first", "", usualVictims),
		u("CR_ONE_TASK_PER_CORE", "", askedIsGiven),
		u("ENFORCE_BINDING_GRES", "", "any core of a node may use any of its GPUs"),
		u("CALCULATE_RUNNING", "", "a job's priority is not computed again once it runs"),
		u("INCR_ONLY", "", "a job's priority may fall"),
		u("MAX_TRES_GRES", "", "a job is billed for the sum of its weighted resources"),
	)
}

// ignoredGlobals are the settings and items of Slurm up to 24.11 that do not affect scheduling,
// or only along with one that is listed as not modelled.
const ignoredGlobals = `
AccountingStorageBackupHost AccountingStorageExternalHost AccountingStorageHost AccountingStorageLoc
AccountingStorageParameters AccountingStoragePass AccountingStoragePort AccountingStorageTRES AccountingStorageType
AccountingStorageUser AccountingStoreFlags AccountingStoreJobComment AcctGatherEnergyType AcctGatherFilesystemType
AcctGatherInfinibandType AcctGatherInterconnectType AcctGatherNodeFreq AcctGatherProfileType AllowSpecResourcesUsage
AuthAltParameters AuthAltTypes AuthInfo AuthType BackupAddr BackupController BatchStartTimeout BcastExclude
BcastParameters BurstBufferParameters CacheGroups CertmgrParameters CertmgrType CheckpointType ClusterName
CommunicationParameters ControlAddr ControlMachine CoreSpecPlugin CpuFreqDef CpuFreqGovernors CredType CryptoType
DataParserParameters DebugFlags DefaultStorageHost DefaultStorageLoc DefaultStoragePass DefaultStoragePort
DefaultStorageType DefaultStorageUser DependencyParameters DisableRootJobs EioTimeout EpilogMsgTime EpilogTimeout
ExtSensorsFreq ExtSensorsType FastSchedule FirstJobId GetEnvTimeout GpuFreqDef GresTypes GroupUpdateForce
GroupUpdateTime HashPlugin HealthCheckInterval HealthCheckNodeState HealthCheckProgram InactiveLimit
InteractiveStepOptions JobAcctGatherFrequency JobAcctGatherParams JobAcctGatherType JobCheckpointDir JobCompHost
JobCompLoc JobCompParams JobCompPass JobCompPort JobCompType JobCompUser JobContainerType JobCredentialPrivateKey
JobCredentialPublicCertificate JobFileAppend KeepAliveTime KillOnBadExit KillWait LaunchParameters LaunchType
LogTimeFormat MailDomain MailProg MaxArraySize MaxDBDMsgs MaxJobId MaxNodeCount MaxStepCount MaxTasksPerNode
MCSParameters MemLimitEnforce MessageTimeout MinJobAge MpiDefault MpiParams PluginDir PlugStackConfig PowerParameters
PowerPlugin PrEpParameters PrEpPlugins PriorityParameters PrioritySiteFactorParameters PrivateData ProctrackType
PrologEpilogTimeout PrologFlags PrologTimeout PropagatePrioProcess PropagateResourceLimits
PropagateResourceLimitsExcept RebootProgram ReconfigFlags ResumeFailProgram ResumeProgram ResumeRate ResumeTimeout
ResvEpilog ResvProlog ReturnToService RoutePlugin SallocDefaultCommand SbcastParameters SchedulerAuth SchedulerPort
SchedulerRootFilter SchedulerTimeSlice ScronParameters SlurmctldAddr SlurmctldDebug SlurmctldHost SlurmctldLogFile
SlurmctldParameters SlurmctldPidFile SlurmctldPlugstack SlurmctldPort SlurmctldPrimaryOffProg SlurmctldPrimaryOnProg
SlurmctldSyslogDebug SlurmctldTimeout SlurmdDebug SlurmdLogFile SlurmdParameters SlurmdPidFile SlurmdPort
SlurmdSpoolDir SlurmdSyslogDebug SlurmdTimeout SlurmdUser SlurmSchedLogFile SlurmSchedLogLevel SlurmUser SrunEpilog
SrunPortRange SrunProlog StateSaveLocation SuspendExcNodes SuspendExcParts SuspendExcStates SuspendProgram SuspendRate
SuspendTimeout SwitchParameters SwitchType TaskEpilog TaskPlugin TaskPluginParam TaskProlog TCPTimeout TLSParameters
TLSType TmpFS TrackWCKey TreeWidth UnkillableStepProgram UnkillableStepTimeout UsePAM VSizeFactor WaitTime
X11Parameters

bb_array_stage_cnt correspond_after_task_cnt disable_hetjob_steps disable_job_shrink enable_hetjob_steps
enable_job_state_cache extra_constraints ignore_constraint_validation Ignore_NUMA ignore_prefer_validation
kill_invalid_depend max_array_tasks max_depend_depth max_script_size max_submit_line_size no_backup_scheduling
no_env_cache nohold_on_prolog_fail permit_job_expansion requeue_setup_env_fail salloc_wait_nodes sbatch_wait_nodes
spec_cores_first step_retry_count step_retry_time whole_hetjob
CR_CORE_DEFAULT_DIST_BLOCK MULTIPLE_SHARING_GRES_PJ ONE_TASK_PER_SHARING_GRES FAIR_TREE NONE
`
