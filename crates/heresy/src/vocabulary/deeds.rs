//! What a rule can have done at an event.

use provost_engine::terms;

terms! {
    pub enum Deed: () {
        Rout ["becomes routed", "is routed"] "It gains that status: in an attack, once the attack ends." = ();
        Pin ["becomes pinned", "is pinned"] "Likewise." = ();
        Stun ["becomes stunned", "is stunned"] "Likewise." = ();
        Suppress ["becomes suppressed", "is suppressed"] "Likewise." = ();
        EndRout ["is no longer routed"] "It loses that status." = ();
        EndPin ["is no longer pinned"] "Likewise." = ();
        EndStun ["is no longer stunned"] "Likewise." = ();
        EndSuppression ["is no longer suppressed"] "Likewise." = ();
        LoseStatuses ["loses # statuses", "loses # status"] "Its owner picks which." = ();
        ThreatenRout ["checks against being routed at #"] "It owes a check in the Morale sub-phase, with that modifier. Of an attack, only an ordinary shooting attack causes one." = ();
        ThreatenPin ["checks against being pinned at #"] "Likewise." = ();
        ThreatenStun ["checks against being stunned at #"] "Likewise." = ();
        ThreatenSuppression ["checks against being suppressed at #"] "Likewise." = ();
        CheckRout ["checks at once against being routed"] "It owes a `check` now." = ();
        CheckPin ["checks at once against being pinned"] "Likewise." = ();
        CheckStun ["checks at once against being stunned"] "Likewise." = ();
        CheckSuppression ["checks at once against being suppressed"] "Likewise." = ();
        CancelChecks ["owes no checks"] "Those that it owed are dropped." = ();
        CancelRoutCheck ["owes no Leadership check"] "Only that one is." = ();
        Disorder ["has its charge Disordered"] "The one that it has declared, which then gives no bonus." = ();
        SufferUnsaveable ["suffers # wounds with no saves", "loses # wounds", "loses # hull points"] "Each has Damage 1, and nothing saves or mitigates it." = ();
        SufferWounds ["suffers # wounds at AP # Damage #"] "They may be saved. Write `-` for no AP." = ();
        SufferHits ["suffers # hits at Strength # AP # Damage #"] "They roll to wound or to penetrate." = ();
        SufferWarded ["suffers # wounds that only an invulnerable save stops"] "Each has Damage 1." = ();
        SufferFurtherHits ["suffers # further hits at Strength #"] "At the end of a group: they are one more group of that attack, with no AP, 1 Damage and no rules." = ();
        Rupture ["suffers a Warp Rupture"] "It takes 13 wounds less its Willpower, which only an invulnerable save stops." = ();
        Regain ["regains # wounds", "regains # hull points"] "One hurt model does, up to those that it started with." = ();
        Heal ["heals # wounds on any one model"] "Likewise, of the unit or its leaders." = ();
        Revive ["gets back # models"] "Of those lost to the last attack, with all their wounds." = ();
        SufferOnLowRolls ["suffers a wound for each model that rolls # or less"] "A die for each, under the rule's `dice:`. The wounds have no AP and Damage 1." = ();
        TakeAdvantage ["takes Challenge Advantage"] "From the other duellist." = ();
        FightAgain ["fights the combat again"] "Every unit of it may strike afresh, and the dead so far score nothing." = ();
        CounterCharge ["makes a charge roll"] "At once, at `the enemy`, with `gap:` or `range:` and `roll:`. If it gets there it has charged, and any charge of the enemy's ends." = ();
        StopCharge ["is stopped"] "The charge that it is declaring ends there, and it owes no check." = ();
        Pounce ["makes a set-up move"] "Likewise, with only that move to cover `range:`." = ();
        Destroy ["is destroyed"] "Every model of it is removed." = ();
        Score ["scores # points", "scores # victory points"] "Its player does." = ();
        WitherToughness ["loses a point of Toughness"] "For the rest of the battle, once." = ();
        WitherStrength ["loses a point of Strength"] "Likewise." = ();
        WitherInitiative ["loses a point of Initiative"] "Likewise." = ();
        WitherMovement ["loses a point of Movement"] "Likewise." = ();
        React ["spends # reaction points"] "It has to be able to react, and then has." = ();
        Pay ["pays # reaction points"] "For a reaction that it has already declared." = ();
        PickOut ["picks out the enemy", "picks out the target"] "For the turn. A condition can then ask `the unit has picked out the enemy`." = ();
        LeaveOpen ["is left unchecked"] "The log can't show whether the rule was kept here, so the action is unchecked." = ();
        ExtraShot ["gets a shooting attack"] "Its next `shoot` of this turn is allowed whoever's turn or phase it is." = ();
        ExtraMove ["gets a move of #"] "Likewise its next `move`, of up to that many inches." = ();
        ExtraNormalMove ["gets a normal move"] "Likewise, by its Movement." = ();
        ExtraCharge ["gets a charge"] "Likewise its next `charge`." = ();
        ExtraFight ["gets to fight"] "Likewise its next `fight`, at no Initiative step." = ();
        ExtraFallBack ["gets to fall back"] "Likewise its next `fall-back`, though it isn't routed." = ();
    }
}
