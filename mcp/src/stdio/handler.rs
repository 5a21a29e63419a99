//! A [`Toolbox`] as rmcp sees it.

use std::borrow::Cow;
use std::pin::pin;
use std::sync::Once;

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, GetPromptRequestParams, GetPromptResponse, Implementation,
    ListPromptsResult, ListResourceTemplatesResult, ListResourcesResult, ListToolsResult,
    PaginatedRequestParams, ProgressNotificationParam, ProtocolVersion, ReadResourceRequestParams,
    ReadResourceResponse, ReadResourceResult, ServerCapabilities, ServerConfig, SubscriptionFilter,
};
use rmcp::service::{RequestContext, SubscriptionContext};
use rmcp::{ErrorData, RoleServer, ServerHandler};
use tokio::sync::mpsc;

use super::{Progress, Step, Toolbox};
use crate::manual;
use crate::prompts::{self, Workflow};

type Context = RequestContext<RoleServer>;
type Page = Option<PaginatedRequestParams>;

pub struct Handler<T> {
    toolbox: T,
    identity: Implementation,
    announcing: Once,
}

impl<T: Toolbox> Handler<T> {
    pub fn new(toolbox: T, identity: Implementation) -> Self {
        Self { toolbox, identity, announcing: Once::new() }
    }

    /// Before 2026-07-28 a client hears of changes without subscribing.
    fn announce_changes(&self, context: &Context) {
        let has_handshake = context.meta.protocol_version().is_none_or(|revision| revision.has_initialize());
        if let Some(mut changes) = self.toolbox.changes().filter(|_| has_handshake) {
            let peer = context.peer.clone();
            self.announcing.call_once(|| {
                tokio::spawn(async move {
                    while changes.changed().await.is_ok() && peer.notify_tool_list_changed().await.is_ok() {}
                });
            });
        }
    }
}

async fn report(step: Step, context: &Context) {
    if let Some(token) = context.meta.get_progress_token() {
        let mut notice = ProgressNotificationParam::new(token, step.progress);
        (notice.total, notice.message) = (step.total, step.message);
        // It fails only when the call has been cancelled.
        let _ = context.peer.notify_progress(notice).await;
    }
}

impl<T: Toolbox> ServerHandler for Handler<T> {
    fn get_info(&self) -> ServerConfig {
        let mut capabilities =
            ServerCapabilities::builder().enable_prompts().enable_resources().enable_tools().build();
        capabilities.tools.get_or_insert_default().list_changed = Some(self.toolbox.changes().is_some());
        ServerConfig::new(capabilities)
            .with_protocol_version(ProtocolVersion::LATEST_WITH_INITIALIZE)
            .with_server_info(self.identity.clone())
            .with_instructions(T::INSTRUCTIONS)
    }

    fn supported_protocol_versions(&self) -> Cow<'static, [ProtocolVersion]> {
        crate::REVISIONS.into()
    }

    async fn list_tools(&self, _: Page, context: Context) -> Result<ListToolsResult, ErrorData> {
        let tools = self.toolbox.list().await;
        self.announce_changes(&context);
        Ok(ListToolsResult::with_all_items(tools))
    }

    async fn call_tool(
        &self,
        call: CallToolRequestParams,
        context: Context,
    ) -> Result<CallToolResponse, ErrorData> {
        let (sender, mut steps) = mpsc::unbounded_channel();
        let mut answer =
            pin!(self.toolbox.call(&call.name, call.arguments.unwrap_or_default(), Progress(sender)));
        let answer = loop {
            tokio::select! {
                answer = &mut answer => break answer,
                Some(step) = steps.recv() => report(step, &context).await,
                () = context.ct.cancelled() => return Err(ErrorData::internal_error("cancelled", None)),
            }
        };
        while let Ok(step) = steps.try_recv() {
            report(step, &context).await;
        }
        let unknown =
            || ErrorData::invalid_params(format!("there is no tool '{}'; see tools/list", call.name), None);
        answer.map(Into::into).ok_or_else(unknown)
    }

    fn accepted_subscription_filter(&self, requested: &SubscriptionFilter) -> Option<SubscriptionFilter> {
        self.toolbox.changes().map(|_| requested.clone())
    }

    async fn listen(&self, subscription: SubscriptionContext) -> Result<(), ErrorData> {
        let Some(mut changes) = self.toolbox.changes() else { return Ok(()) };
        loop {
            tokio::select! {
                // The sink refuses the notice if the client did not ask for it.
                Ok(()) = changes.changed() => drop(subscription.sink().notify_tool_list_changed().await),
                () = subscription.cancelled() => return Ok(()),
            }
        }
    }

    async fn list_prompts(&self, _: Page, _: Context) -> Result<ListPromptsResult, ErrorData> {
        Ok(ListPromptsResult::with_all_items(T::WORKFLOWS.iter().map(Workflow::describe).collect()))
    }

    async fn list_resources(&self, _: Page, _: Context) -> Result<ListResourcesResult, ErrorData> {
        Ok(ListResourcesResult::with_all_items(manual::resources()))
    }

    async fn list_resource_templates(
        &self,
        _: Page,
        _: Context,
    ) -> Result<ListResourceTemplatesResult, ErrorData> {
        Ok(ListResourceTemplatesResult::default())
    }

    async fn get_prompt(
        &self,
        request: GetPromptRequestParams,
        _: Context,
    ) -> Result<GetPromptResponse, ErrorData> {
        let prompt = prompts::get(T::WORKFLOWS, &request.name, request.arguments.as_ref());
        prompt
            .map(Into::into)
            .ok_or_else(|| ErrorData::invalid_params("there is no such prompt; see prompts/list", None))
    }

    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        _: Context,
    ) -> Result<ReadResourceResponse, ErrorData> {
        let page = manual::read(&request.uri).map(|page| ReadResourceResult::new(vec![page]).into());
        page.ok_or_else(|| {
            ErrorData::resource_not_found("there is no such resource; see resources/list", None)
        })
    }
}
