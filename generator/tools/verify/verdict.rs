//! From the evidence and the excuses to a verdict on each row.

use foldhash::HashMap;
use serde::Serialize;

use super::evidence::{Check, Evidence};
use super::excuses::Excuse;

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Agreed,
    Differed,
    Excused,
    Absent,
    NotChecked,
}

pub struct Verdict {
    pub check: Check,
    pub status: Status,
    /// The reason of its excuse.
    pub reason: Option<String>,
}

#[derive(Default, Serialize)]
pub struct Counts {
    pub agreed: usize,
    pub differed: usize,
    pub excused: usize,
    pub absent: usize,
    pub not_checked: usize,
}

impl Counts {
    pub fn of(verdicts: &[Verdict]) -> Self {
        let count = |status| verdicts.iter().filter(|verdict| verdict.status == status).count();
        Self {
            agreed: count(Status::Agreed),
            differed: count(Status::Differed),
            excused: count(Status::Excused),
            absent: count(Status::Absent),
            not_checked: count(Status::NotChecked),
        }
    }
}

impl Verdict {
    pub fn fails(&self) -> bool {
        matches!(self.status, Status::Differed | Status::Absent)
    }
}

pub fn judge(checks: Vec<Check>, excuses: &mut [Excuse]) -> Vec<Verdict> {
    let mut verdicts: Vec<Verdict> =
        checks.into_iter().map(|check| verdict(check, excuses)).collect();
    // The excuse for a register that is absent covers its width and its fields.
    let reason = |it: &Verdict| Some((it.check.row.line, it.reason.clone()?));
    let reasons: HashMap<u32, String> = verdicts.iter().filter_map(reason).collect();
    for verdict in verdicts.iter_mut().filter(|verdict| verdict.fails()) {
        if let Evidence::FollowsAbsent(line) = verdict.check.evidence
            && let Some(reason) = reasons.get(&line)
        {
            (verdict.status, verdict.reason) = (Status::Excused, Some(reason.clone()));
        }
    }
    verdicts
}

fn verdict(check: Check, excuses: &mut [Excuse]) -> Verdict {
    let status = match &check.evidence {
        Evidence::Seen(all) if all.iter().all(|it| it.agrees(check.row.value)) => Status::Agreed,
        Evidence::Seen(_) => Status::Differed,
        Evidence::Absent(_) | Evidence::FollowsAbsent(_) => Status::Absent,
        Evidence::Unobservable(_) => Status::NotChecked,
    };
    let mut verdict = Verdict { check, status, reason: None };
    if verdict.fails()
        && let Some(found) = verdict.check.evidence.excusable()
    {
        // Every excuse that fits counts as used, so that none is called stale for having a twin.
        for excuse in excuses {
            if excuse.apply(&verdict.check.row, &found) {
                verdict.status = Status::Excused;
                verdict.reason.get_or_insert_with(|| excuse.reason.clone());
            }
        }
    }
    verdict
}
