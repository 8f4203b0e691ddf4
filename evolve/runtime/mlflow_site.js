// Preferences for a browser that has none yet. MLflow keeps them only here.

// Its links drop the `workflowType` of an address, and its assistant would cover a quarter of the window.
localStorage["mlflow.workflowType_v1"] ??= '"machine_learning"';
localStorage["mlflow.assistant.fab.autoOpenedOnFirstLoad_v1"] ??= "true";

// Its links back to the runs drop the shared view too, so the columns of the first one become the browser's own.
(async () => {
  const [, id, view] = location.hash.match(/experiments\/(\d+)\/.*viewStateShareKey=(\w+)/) ?? [];
  const key = `MLflowLocalStorage-1.1-ExperimentPage-["${id}"]-ReactComponentState`;
  if (!view || key in localStorage) return;
  const { experiment } = await (await fetch(`ajax-api/2.0/mlflow/experiments/get?experiment_id=${id}`)).json();
  const { value } = experiment.tags.find((tag) => tag.key == `mlflow.sharedViewState.${view}`);
  localStorage[key] = JSON.stringify({ ...JSON.parse(value), searchFilter: "" });
})();
