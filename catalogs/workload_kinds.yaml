# Kubernetes kinds that run pods. Any kind with a pod template is read, listed or not. These names count where
# the template can't be seen: in a broken or templated manifest, and in a patch that deletes one.
catalog_version: 1
entries:
  - name: CloneSet
  - name: ClusterWorkflowTemplate
  - name: CronJob
  - name: CronWorkflow
  - name: DaemonSet
  - name: Deployment
  - name: DeploymentConfig
  - name: Job
  - name: JobSet
  - name: PipelineRun
  - name: Pod
  - name: PodTemplate
  - name: ReplicaSet
  - name: ReplicationController
  - name: Rollout
  - name: ScaledJob
  - name: StatefulSet
  - name: Task
  - name: TaskRun
  - name: Workflow
  - name: WorkflowTemplate
