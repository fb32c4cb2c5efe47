//! What a rule can have happen to a fighter.

use provost_engine::terms;

terms! {
    pub enum Deed: () {
        Avoids ["avoids it"] "The hit, the wound or the Pinning that is coming has no effect." = ();
        MayAvoid ["may avoid it"] "Its player chooses whether it does, which isn't logged." = ();
        IsStopped ["is stopped"] "Its charge or shot isn't made." = ();
        Passes ["passes the test"] "The test that it has failed counts as passed." = ();
        Spends ["spends # actions"] "It uses up actions of its activation." = ();
        SpendsOnce ["spends # actions once"]
            "The same, on an action that it can't repeat in the activation." = ();
        Ends ["ends its activation"] "After this action it makes no other." = ();
        Moves ["moves up to #"] "It may move so many inches." = ();
        IsPlaced ["is placed within #"] "The same, but it doesn't count as having moved." = ();
        Descends ["descends # and moves # across"] "It may drop so many inches, and go so many along the table." = ();
        IsThrown ["is thrown"]
            "It is moved D3\" and Pinned, and it and whoever stops it take a Strength 3 hit." = ();
        IsDisplaced ["is displaced"] "It leaves any combat, and goes wherever the log says." = ();
        Hides ["hides"] "It is Hidden until it moves or is Revealed." = ();
        IsRevealed ["is Revealed"] "It is no longer Hidden." = ();
        MayStayUp ["may be left standing"]
            "If the attack has Pinned it, the players may agree that it hasn't." = ();
        Orders ["gives an order within #"]
            "A friend this near makes two actions at once, Ready or not." = ();
        Rallies ["rallies friends within #"] "Each friend this near is no longer Broken." = ();
        Recovers ["is no longer Broken"] "It rallies." = ();
        LosesReady ["is no longer Ready"] "It loses its activation in this round." = ();
        TakesAHit ["takes a hit of Strength # and Damage #"] "It is hit, with no AP." = ();
        FleshWound ["suffers a Flesh Wound"] "It takes a Flesh Wound." = ();
        InjuryRoll ["suffers an Injury roll"] "One Injury die is rolled for it." = ();
        GoesOut ["goes Out of Action"] "It leaves the battle." = ();
        DiscardsFlesh ["discards a Flesh Wound"] "It loses a Flesh Wound, if it has one." = ();
        RegainsWound ["regains a Wound"] "It gets a lost Wound back." = ();
        IsTreated ["regains a Wound or discards a Flesh Wound"] "Its player picks which." = ();
        IsPinned ["is Pinned"] "It is Pinned, if it is Active." = ();
        StandsUp ["stands up"] "It is no longer Pinned." = ();
        IsWebbed ["is Webbed"] "It is Webbed, and counts as Seriously Injured." = ();
        IsBlinded ["is blinded"]
            "It is Blind, and loses this round's activation or else the next's." = ();
        IsBlindedNow ["is blinded for the round"]
            "It is Blind and no longer Ready, until the round ends." = ();
        IsConcussed ["is concussed"] "It is concussed for the round." = ();
        IsDisarmed ["is disarmed"] "It is disarmed for the round." = ();
        DropsItsGuard ["is disarmed in this combat"] "It is disarmed for this activation." = ();
        IsEntangled ["is entangled"] "It is entangled for this activation." = ();
        CatchesFire ["catches fire"] "It is on fire." = ();
        Dazzles ["dazzles those within #"]
            "Each other fighter who is shown to be this near passes an Initiative test, or is Blind." = ();
        MarksWeapon ["marks its weapon"] "The weapon in use is marked for the battle." = ();
        OwesNerve ["owes a Nerve test"] "It has to take a Nerve test." = ();
    }
}
