//! Some hosts end a call after a minute, and the person has five to answer. So a call that has asked them gives
//! `pending` in good time and goes on, and its agent hears of its end with the next answer.

use bxp_mcp::text::shortened;
use rmcp::model::JsonObject;
use serde_json::json;
use tokio::sync::watch;
use tokio::task::AbortHandle;
use tokio::time::sleep_until;
use tokio_util::sync::CancellationToken;

use super::{Answer, Call, Effect, Entry, Refusal};
use crate::answers::OwedAnswer;
use crate::preferences;

const NOTICE_CHARACTERS: usize = 300;
const PENDING: &str = "the person has not answered yet, or the work has not ended; the request stands, so tell \
    them to look at BXP, and repeat this same call to wait for the result";

/// Ends a call whose agent has cancelled it.
struct Withdrawal(Option<AbortHandle>);

impl Drop for Withdrawal {
    fn drop(&mut self) {
        self.0.take().inspect(AbortHandle::abort);
    }
}

/// A call that outlives its request stays owed if a later wait for it is cancelled.
struct Wait<'a> {
    call: &'a Call,
    owed: Option<OwedAnswer>,
}

impl Drop for Wait<'_> {
    fn drop(&mut self) {
        self.owed.take().into_iter().for_each(|owed| self.call.app.owed_answers.add(owed));
    }
}

impl Call {
    /// As [`Self::execute_named`], for an agent whose host may not wait long.
    pub async fn answer_in_time(&self, name: &str, arguments: JsonObject) -> Result<Answer, Refusal> {
        let entry = self.find(name)?;
        let earlier = self.app.owed_answers.take(name, &arguments);
        // What was read before a book was taken back must not come out afterwards, so it is read anew.
        let is_current = |owed: &OwedAnswer| !matches!(&*owed.ending.borrow(), Some(Ok(answer)) if has_read(entry, answer));
        let mut answer = match earlier.filter(is_current) {
            Some(owed) => self.wait_again(entry, owed).await,
            None => self.begin(entry, arguments).await,
        }?;
        let notices = Vec::from_iter(self.app.owed_answers.take_ended().iter().map(|owed| self.notice(owed)));
        if !notices.is_empty() {
            answer.json["answeredLate"] = json!(notices);
        }
        Ok(answer)
    }

    async fn begin(&self, entry: &'static Entry, arguments: JsonObject) -> Result<Answer, Refusal> {
        let (sender, ending) = watch::channel(None);
        let mut owed = OwedAnswer { command: entry.about.name, arguments: arguments.clone(), ending };
        let (mut own, hung_up) = (self.clone(), CancellationToken::new());
        own.hung_up = hung_up.clone();
        let work = tokio::spawn(async move {
            sender.send_replace(Some(own.execute_named(entry.about.name, arguments).await));
        });
        let mut withdrawal = Withdrawal(Some(work.abort_handle()));
        let pass_on_hanging_up = async {
            self.hung_up.cancelled().await;
            hung_up.cancel();
            std::future::pending::<()>().await;
        };
        let is_late = async {
            self.has_asked.cancelled().await;
            sleep_until(self.started + preferences::longest_wait()).await;
        };
        tokio::select! {
            result = ending_of(&mut owed) => return result,
            () = pass_on_hanging_up => {}
            () = is_late => {}
        }
        withdrawal.0 = None;
        self.app.owed_answers.add(owed);
        pending(entry)
    }

    async fn wait_again(&self, entry: &Entry, owed: OwedAnswer) -> Result<Answer, Refusal> {
        let mut wait = Wait { call: self, owed: None };
        let result = tokio::select! {
            biased;
            result = ending_of(wait.owed.insert(owed)) => result,
            () = sleep_until(self.started + preferences::longest_wait()) => return pending(entry),
        };
        wait.owed = None;
        result
    }

    fn notice(&self, OwedAnswer { command, ending, .. }: &OwedAnswer) -> String {
        let told = match &*ending.borrow() {
            Some(Ok(answer)) if self.find(command).is_ok_and(|entry| has_read(entry, answer)) => {
                "it was allowed".to_owned()
            }
            Some(Ok(answer)) => answer.json.to_string(),
            Some(Err(refusal)) => refusal.to_string(),
            None => String::new(),
        };
        format!("the pending `{command}` has ended: {}", shortened(&told, NOTICE_CHARACTERS))
    }
}

/// Whether the answer holds something that the person allowed to be read.
fn has_read(entry: &Entry, answer: &Answer) -> bool {
    entry.about.effect == Effect::Reads && answer.json["rejected"] != true
}

async fn ending_of(owed: &mut OwedAnswer) -> Result<Answer, Refusal> {
    let ending = owed.ending.wait_for(Option::is_some).await.ok().and_then(|ending| ending.clone());
    ending
        .unwrap_or_else(|| Err(Refusal::bad_call("The call met a fault in the app. The draft is unharmed.")))
}

fn pending(entry: &Entry) -> Result<Answer, Refusal> {
    let json = Refusal::declined(PENDING).with("pending", true).into_answer(entry.about.verb)?;
    Ok(Answer { json, png: None })
}
